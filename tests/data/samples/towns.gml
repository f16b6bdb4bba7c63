Creator "asynet"
graph [
  node [ id 7 label "Bonn" Latitude 50.73 Longitude 7.10 ]
  node [ id 3 label "K&#246;ln" lat 50.94 lon 6.96 graphics [ x 1 ] ]
  node [ id 4 label "Baden-Baden" lat 48.76 lon 8.24 ]
  node [ id 9 label "Frankfurt, Main" ]
  edge [ source 7 target 3 delay 5 ]
  edge [ source 3 target 4 latency "12500 us" packet_loss 0.01 ]
  edge [ source 4 target 9 delay 20 ]
  edge [ source 9 target 7 delay 7 ]
]
